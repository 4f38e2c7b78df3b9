-- A row is a finding: one result in plain words, worded from the data. The report opens with these.
-- position: The order in which findings are listed, from 1.
-- section: The id of the report's section that holds the evidence.
-- evidence: The name of the figure or table that has the finding's numbers, or else the section's id.
-- claim: The first sentence, which says what was found.
-- finding: The claim, then its figures. Brackets are 95% intervals.
CREATE TABLE findings (
    position INTEGER NOT NULL,
    section VARCHAR NOT NULL,
    evidence VARCHAR NOT NULL,
    claim VARCHAR NOT NULL,
    finding VARCHAR NOT NULL
);
