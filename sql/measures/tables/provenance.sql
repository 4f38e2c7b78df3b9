-- A row is one way in which a model stage's output was made. A resumed stage may have several.
--
-- stage: The measure's section of params.yaml.
-- entry_order: The entry's position in params.yaml, from 1.
-- revision_order: The revision's position in its entry's list, from 1.
-- commit: The commit of the model's files that the revision named.
-- settings: The measure's settings, as JSON.
-- precision: The arithmetic of the model: float32 or bfloat16.
-- device: Where the model ran.
-- start_token: What a causal model read before the first word. NULL if nothing, which leaves it unscored,
--   and inside a chat template.
-- path: How a causal model's probabilities were computed: 'shared_prefixes', or 'plain' where its
--   architecture can't share them. NULL for other work, and for results of release 0.1.0.
-- library_versions: The versions of the libraries that did the work, as JSON.
-- parser_precision: The arithmetic of the parser's linear layers. NULL for a measure that does not parse.
-- parser_device: Where the parser's network ran.
CREATE TABLE provenance (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    entry_order INTEGER NOT NULL,
    revision_order INTEGER NOT NULL,
    commit VARCHAR NOT NULL,
    settings JSON NOT NULL,
    seed INTEGER,
    precision VARCHAR NOT NULL,
    device VARCHAR NOT NULL,
    start_token VARCHAR,
    path VARCHAR,
    library_versions JSON NOT NULL,
    parser_precision VARCHAR,
    parser_device VARCHAR
);
