-- A row is the methods paragraph, or the sentence for a test over the effect span or the sentence.
SELECT text
FROM write_up
WHERE study = $study AND (part = 'methods' OR place IN ('span', 'sentence'))
ORDER BY position
