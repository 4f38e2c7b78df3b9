-- A row is one of the tables and views that most questions need. `gardenpath sql` with no query lists them.
--
-- position: Its place in the list, from 1.
-- topic: What it is about.
-- relation: Its name.
-- description: The first sentence of its comment.
WITH topics (place, topic, relations) AS (
    VALUES
        (1, 'Stimuli', ['studies', 'sentences', 'words', 'questions']),
        (
            2,
            'Reading',
            [
                'trials',
                'reading_exclusions',
                'reading_condition_means',
                'reading_effects',
                'reading_contrasts'
            ]
        ),
        (3, 'Predictions', ['word_surprisals', 'predictor_effects', 'item_norms', 'construction_contrasts']),
        (4, 'Completions', ['commitments', 'example_completions']),
        (
            5,
            'Models and readers',
            ['reading_time_correlations', 'predictor_leaderboard', 'predicted_effects']
        ),
        (6, 'Comprehension', ['qa_results', 'qa_accuracy', 'qa_accuracy_deltas', 'probe_selectivity']),
        (7, 'Summary', ['findings', 'replication'])
),

listed AS (
    SELECT
        place,
        topic,
        unnest(relations) AS relation,
        generate_subscripts(relations, 1) AS place_in_topic
    FROM topics
)

SELECT
    row_number() OVER (ORDER BY listed.place, listed.place_in_topic) AS position,
    listed.topic,
    listed.relation,
    regexp_extract(tables.table_comment, '^(.*?\.)(\s|$)', 1) AS description
FROM listed
INNER JOIN information_schema.tables AS tables ON listed.relation = tables.table_name
WHERE tables.table_catalog = current_database() AND tables.table_schema = 'main'
ORDER BY position
