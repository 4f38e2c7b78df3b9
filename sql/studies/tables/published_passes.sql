-- A row is a model's result on a SyntaxGym item as the suite's authors released it. It was not computed here.
--
-- suite: The suite: a level of the study's factor `suite`.
-- passed: Whether the model met the suite's predictions on the item.
CREATE TABLE published_passes (
    study VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    suite VARCHAR NOT NULL,
    item VARCHAR NOT NULL,
    passed BOOLEAN NOT NULL
);
