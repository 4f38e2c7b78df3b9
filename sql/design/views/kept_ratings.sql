-- A row is a rating that the analyses use: not of a practice sentence, and not in `excluded_trials`.
--
-- z_rating: Its distance from the participant's mean on that scale, fillers included, in their own standard
--   deviations. NULL if they gave one rating throughout.
SELECT
    ratings.*,
    sentences.kind,
    (ratings.rating - avg(ratings.rating) OVER participant_scale)
    / nullif(stddev_samp(ratings.rating) OVER participant_scale, 0) AS z_rating
FROM ratings
INNER JOIN sentences USING (study, sentence_id)
ANTI JOIN excluded_trials USING (study, participant, sentence_id)
WHERE sentences.kind != 'practice'
WINDOW participant_scale AS (PARTITION BY ratings.study, ratings.participant, ratings.scale)
