-- A row is the NP/Z-against-NP/S test of the signalling fraction under one set of choices.
--
-- completions: The number of completions of each prefix.
-- fill: How several masks are filled.
-- full_stop: Whether a full stop follows the masks.
-- in_grid: Whether these are the run's default settings.
-- is_chosen: Whether this is the aggregate that the other analyses use.
-- npz_effect: The mean effect for NP/Z.
-- nps_effect: The mean effect for NP/S.
-- t: The statistic of `construction_tests`, paired where items are shared. Its p-value is uncorrected.
-- two_sample_p_value: The p-value of Student's two-sample test, uncorrected.
SELECT
    tests.study,
    signalling_runs.*,
    tests.region_aggregate,
    tests.is_chosen,
    tests.effect AS npz_effect,
    tests.other_effect AS nps_effect,
    tests.t,
    tests.p_value,
    tests.two_sample_p_value
FROM construction_tests AS tests
INNER JOIN signalling_runs USING (predictor_id)
WHERE tests.construction = 'NP/Z' AND tests.other_construction = 'NP/S'
