-- A row is a sentence, with how strongly the words before its critical one lead away from the right reading.
-- Each `_low` and `_high` column is an end of a 95% interval for the error of sampling completions.
--
-- word_index: The critical word, or the first word of the critical region.
-- commitment_bits: Minus the binary logarithm of the share of completions that take the right reading.
--   Half a right completion is added first, so with n completions it seldom passes log2(2n + 1).
-- commitment_bits_low: Its lower end.
-- commitment_bits_high: Its upper end.
-- misled_share: The share that take another reading. Undecided completions count in neither share.
-- misled_share_low: Its lower end.
-- misled_share_high: Its upper end.
-- n_right: The number of right completions.
-- n_wrong: The number of wrong ones. Completions have weights, so the shares are not ratios of these counts.
CREATE TABLE commitments (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    commitment_bits DOUBLE NOT NULL,
    commitment_bits_low DOUBLE NOT NULL,
    commitment_bits_high DOUBLE NOT NULL,
    misled_share DOUBLE NOT NULL,
    misled_share_low DOUBLE NOT NULL,
    misled_share_high DOUBLE NOT NULL,
    n_right INTEGER NOT NULL,
    n_wrong INTEGER NOT NULL
);
