-- A row is a contrast of a study's design in people's reading, at one position or over the effect span.
-- `reading_effects` has a row for each effect, as the findings judge it.
--
-- roi: Distance from the critical word or region. NULL for the whole effect span.
-- response: rt (milliseconds), log_rt (their natural log), residual_rt (milliseconds beyond what length
--   predicts) or regression (log odds; a proportion for means).
-- contrast: The contrast's name, which says what is subtracted from what.
-- estimate: In the response's unit. Where several words or regions were read, it is for their mean.
-- statistic: t for Satterthwaite's test, chi-squared for a likelihood-ratio test.
SELECT
    study,
    measure,
    roi,
    fit_id,
    formula_name,
    response,
    contrast,
    kind,
    estimate,
    std_error,
    statistic,
    df,
    p_value,
    test,
    ci_low,
    ci_high
FROM design_tests
WHERE is_asked AND NOT is_omnibus AND (roi IS NOT NULL OR place = 'span')
