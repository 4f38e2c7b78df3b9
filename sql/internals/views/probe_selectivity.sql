-- A row is the probe for one role on one layer of a model, averaged over seeds. It was trained on all kinds
-- of word in the largest corpus. `probe_summaries` also has other corpora, word sets and ways of loading.
SELECT * EXCLUDE (loading) FROM probe_summaries
WHERE loading = 'correct' AND is_main_corpus AND word_set = 'all'
