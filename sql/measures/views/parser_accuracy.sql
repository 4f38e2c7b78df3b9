-- A row is how often a parser resolves a condition's finished sentences. No gold trees exist, so this checks
-- the arcs that decide it: a verb in the effect span has its subject before the span, and is the root
-- (NP/Z, MV/RR) or a complement clause (NP/S). It is an upper bound on whole-tree accuracy.
--
-- contrast_level: The level of the study's contrast, such as ambiguous.
-- n_sentences: The number of sentences parsed.
-- n_verb_found: The number with such a root or clause in the span, whatever its subject.
-- n_resolved: The number with the subject too.
-- accuracy: The share that are resolved.
WITH parses AS (
    SELECT DISTINCT ON (parser, sentence_id)
        parser,
        sentence_id,
        heads,
        labels
    FROM sentence_parses
    ORDER BY parser, sentence_id, entry, revision
),

spans AS (
    SELECT
        sentence_id,
        min(word_index) AS first_word,
        max(word_index) AS last_word
    FROM words
    WHERE in_effect_span
    GROUP BY sentence_id
),

arcs AS (
    SELECT
        *,
        generate_subscripts(heads, 1) AS word_index,
        unnest(heads) AS head,
        unnest(labels) AS label
    FROM parses
),

classified_arcs AS (
    SELECT
        sentences.study,
        arcs.parser,
        sentences.construction,
        sentences.condition,
        sentences.contrast_level,
        sentences.sentence_id,
        arcs.word_index < spans.first_word AND arcs.label LIKE 'nsubj%' AS is_earlier_subject,
        arcs.head BETWEEN spans.first_word AND spans.last_word AND CASE
            WHEN sentences.construction = 'NP/S' THEN list_extract(arcs.labels, arcs.head) = 'ccomp'
            ELSE list_extract(arcs.heads, arcs.head) = arcs.head
        END AS is_verb_dependent
    FROM arcs
    INNER JOIN spans USING (sentence_id)
    INNER JOIN sentences USING (sentence_id)
    WHERE sentences.construction IN ('NP/S', 'NP/Z', 'MV/RR')
)

SELECT
    study,
    parser,
    construction,
    condition,
    contrast_level,
    count(DISTINCT sentence_id) AS n_sentences,
    count(DISTINCT sentence_id) FILTER (is_verb_dependent) AS n_verb_found,
    count(DISTINCT sentence_id) FILTER (is_verb_dependent AND is_earlier_subject) AS n_resolved,
    n_resolved / n_sentences AS accuracy
FROM classified_arcs
GROUP BY study, parser, construction, condition, contrast_level
