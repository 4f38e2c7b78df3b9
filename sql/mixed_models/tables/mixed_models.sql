-- A row is a mixed model that was fitted, or that could not be.
--
-- fit_id: The fit's number. Each build renumbers the fits.
-- analysis: The question that the model belongs to.
-- name: Identifies the fit within its study and analysis.
-- about: The components of that name as a JSON object, such as the measure and the response.
-- family: 'gaussian' for a linear model, 'binomial' for a logistic one.
-- reml: Whether it was fitted by restricted maximum likelihood.
-- formula_asked: The lme4 formula that was tried first.
-- formula_used: The formula of the reported fit.
-- simplifications: Each step from formula_asked to formula_used, after its reason. NULL if there were none.
-- engine: What estimated it: 'profiled' or 'statsmodels' for a linear model, 'laplace' for a logistic one.
-- n: The number of rows.
-- singular: Whether a random effect has zero variance, or is perfectly correlated with others.
-- converged: Whether the optimiser converged. Do not rely on a fit that did not.
-- log_likelihood: The log-likelihood, restricted where reml is true.
-- failure: Why there is no fit. NULL if there is one.
CREATE TABLE mixed_models (
    fit_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    analysis VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    about JSON,
    family VARCHAR NOT NULL,
    reml BOOLEAN NOT NULL,
    formula_asked VARCHAR NOT NULL,
    formula_used VARCHAR,
    simplifications VARCHAR,
    engine VARCHAR,
    n INTEGER NOT NULL,
    singular BOOLEAN,
    converged BOOLEAN,
    log_likelihood DOUBLE,
    failure VARCHAR
);
