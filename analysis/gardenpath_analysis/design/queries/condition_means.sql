-- A row is the participants' mean in one condition, for one measure and analysis region.
SELECT
    measure,
    place,
    concat_ws(', ', condition, nullif(cell, 'all'), participants) AS condition,
    n_clusters AS n,
    estimate AS mean,
    std_error AS "SE",  -- noqa: RF06
    ci_low,
    ci_high
FROM design_means
WHERE study = $study
ORDER BY measure, roi NULLS FIRST, place, condition
