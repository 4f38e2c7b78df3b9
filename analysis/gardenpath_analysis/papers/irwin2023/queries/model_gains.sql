-- A row is one model's gain in strict accuracy over another, with the published gain on SQuAD 2.0.
SELECT
    responder,
    baseline,
    delta AS gain,
    ci_low,
    ci_high,
    p_value,
    published_squad_gain
FROM irwin2023_model_gains
ORDER BY comparison
