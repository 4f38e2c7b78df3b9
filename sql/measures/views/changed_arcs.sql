-- A row is an arc that a word undoes, with its words spelt out. A word's rows sum to its reanalysis cost.
--
-- word: The word being read.
-- dependent: The earlier word whose arc is undone.
-- change: The probability that its built arcs lose.
-- old_head: Its head in the arc that lost most. A root heads itself.
-- old_label: That arc's label.
-- new_head: Its head in the arc that gained most. NULL if that is the word being read or a later one.
-- new_label: That arc's label.
SELECT
    sentences.study,
    sentences.item,
    sentences.condition,
    sentences.sentence,
    changes.entry,
    changes.model,
    changes.revision,
    changes.parser,
    changes.word_index,
    list_extract(string_split(sentences.sentence, ' '), changes.word_index) AS word,
    list_extract(string_split(sentences.sentence, ' '), changes.dependent_index) AS dependent,
    changes.change,
    list_extract(string_split(sentences.sentence, ' '), changes.old_head) AS old_head,
    changes.old_label,
    CASE
        WHEN changes.new_head < changes.word_index
            THEN list_extract(string_split(sentences.sentence, ' '), changes.new_head)
    END AS new_head,
    changes.new_label
FROM arc_changes AS changes
INNER JOIN sentences USING (sentence_id)
