-- The one row holds the settings of params.yaml that the reading-time views depend on.
--
-- reference_model: The model that the findings speak of, where several were run.
CREATE TABLE reading_settings (
    region_aggregate VARCHAR PRIMARY KEY,
    reference_model VARCHAR
);
