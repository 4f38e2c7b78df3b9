-- A row is the NP/Z-against-NP/S test under one combination of the signalling fraction's settings.
-- noqa: disable=RF05
SELECT
    study,
    entry,
    parser,
    completions,
    fill,
    full_stop,
    seed,
    region_aggregate AS aggregate,
    npz_effect AS "NP/Z",
    nps_effect AS "NP/S",
    t,
    p_value
FROM signalling_sensitivity
ORDER BY ALL
