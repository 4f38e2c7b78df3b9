-- A row is the NP/Z-against-NP/S test of one model and parser, with the default settings.
SELECT
    study,
    predictor_id,
    two_sample_p_value
FROM signalling_sensitivity
WHERE in_grid AND is_chosen
ORDER BY ALL
