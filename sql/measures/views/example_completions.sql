-- A row is one of up to three completions that show a reading of the words before a sentence's critical one.
--
-- prefix: The words that the model was given.
-- reading: right, wrong or undecided, as in `prefix_completions`.
-- example: Its place among the examples of that reading, from 1. The heaviest completions come first.
-- completion: The words that the model added. They may stop short of the sentence's end.
WITH distinct_completions AS (
    SELECT
        entry,
        model,
        revision,
        parser,
        sentence_id,
        reading,
        completion,
        sum(weight) AS weight,
        min(sample) AS first_sample
    FROM prefix_completions
    WHERE completion != ''
    GROUP BY ALL
)

SELECT
    sentences.study,
    sentences.item,
    sentences.condition,
    completions.sentence_id,
    completions.entry,
    completions.model,
    completions.revision,
    completions.parser,
    array_to_string(list_slice(string_split(sentences.sentence, ' '), 1, commitments.word_index - 1), ' ')
        AS prefix,
    completions.reading,
    row_number() OVER (
        PARTITION BY
            completions.entry, completions.revision, completions.parser, completions.sentence_id,
            completions.reading
        ORDER BY completions.weight DESC, completions.first_sample ASC
    ) AS example,
    completions.completion
FROM distinct_completions AS completions
INNER JOIN commitments USING (entry, revision, parser, sentence_id)
INNER JOIN sentences USING (sentence_id)
QUALIFY example <= 3
