"""Variants of the formats that occur in real files, with synthetic sentences and participants."""

from itertools import product

from importing.ibex_format import FIXED_COLUMNS, SESSION_CELLS, format_column_comments

LOGGED_COLUMNS = [
    *FIXED_COLUMNS,
    "PennElementType",
    "PennElementName",
    "Parameter",
    "Value",
    "EventTime",
    "item",
    "key",
]


def format_pcibex_results(*events, label="items"):
    rows = [
        f"{SESSION_CELLS},PennController,{n},0,{label},NULL,{event},{n},1\n"
        for n in (1, 2)
        for event in events
    ]
    return format_column_comments(LOGGED_COLUMNS) + "".join(rows)


def test_table_in_linger_layout_has_answers(importer):
    rows = ["0 Al - 301", "1 fell. verb 302", "? Y 1 900"]
    text = "subj item cond roi word region rt\n" + "".join(f"s1 1 a {row}\n" for row in rows)
    importer(text)
    assert importer.get_rows("readings", "word_index", "value") == [(1, 301), (2, 302)]
    assert importer.get_rows("answers", "answer", "recorded_correct") == [("Yes", True)]


def test_data_viewer_columns_with_similar_headers_are_distinct(importer):
    header = "RECORDING_SESSION_LABEL Trial_Index_ TRIAL_INDEX item IA_ID IA_DWELL_TIME_% IA_DWELL_TIME IA_ID"
    importer("\n".join([header, "s1 9 4 1 1 0.4 200 1", "s1 9 4 1 2 0.6 300 2"]).replace(" ", "\t"))
    assert importer.get_rows("readings", "region", "value") == [(1, 200), (2, 300)]
    assert importer.get_rows("trials", "trial") == [(4,)]


def test_report_without_positions_is_not_a_participant_table(importer):
    importer.assert_rejects("which word or region", "RECORDING_SESSION_LABEL,IA_DWELL_TIME\ns1,200\ns1,300\n")


def test_shuffled_named_regions_require_regions_option(importer):
    times = {"Subject": 200, "Verb": 300, "End": 400}
    rows = [
        {"subj": "s1", "item": item, "cond": "a", "IA_LABEL": name, "IA_DWELL_TIME": times[name]}
        for item in range(1, 7)
        for name in sorted(times, reverse=item % 2 == 0)
    ]
    importer.assert_rejects("--regions A,B,C .found: End, Subject, Verb", rows)
    importer(rows, regions=list(times))
    assert set(importer.get_rows("readings", "region", "value")) == {(1, 200), (2, 300), (3, 400)}


def test_column_range_may_contain_duplicate_header(importer):
    importer("subj,item,cond,the,noun,the,w9\ns1,1,a,301,302,303,304\n", regions=["the..w9"])
    assert importer.get_rows("readings", "region", "value") == [(n, 300 + n) for n in range(1, 5)]


def test_wide_row_of_words_is_not_detected_as_header(importer):
    header = ["subj", "item", *(f"s{n}" for n in range(200))]
    words = ["s1", "1", "set", "sent.", "order", "text", *["the"] * 196]
    importer.assert_rejects(
        r"found: subj, item, s0", f"{','.join(header)}\n{','.join(words)}\n{','.join(words)}\n"
    )


def test_key_elements_that_log_all_presses_give_one_time_per_region(importer):
    presses = {1: 1300, 2: 1700, 3: 2200}
    events = [f"Key,{key},Key,32,{presses[n]}" for n, key in product(presses, presses) if key <= n]
    importer(format_pcibex_results("PennController,0,_Trial_,Start,1000", *events))
    assert importer.get_rows("readings", "region", "value") == [(1, 300), (2, 400), (3, 500)] * 2


def test_last_choice_of_changed_rating_is_stored(importer):
    importer(format_pcibex_results("Scale,mark,Choice,2,1000", "Scale,mark,Choice,5,1400"))
    assert importer.get_rows("ratings", "rating") == [(5,), (5,)]


def test_selector_numbers_are_ratings_only_with_column_option(importer):
    text = format_pcibex_results("Selector,colour,Selection,3,1000")
    importer.assert_rejects("--column rating=colour", text)
    importer(text, columns={"rating": "colour"})
    assert importer.get_rows("ratings", "scale", "rating") == [("colour", 3)] * 2


def test_several_scored_selectors_are_several_questions(importer):
    importer(
        format_pcibex_results(
            "Selector,who,Selection,who_correct,1000", "Selector,where,Selection,where_wrong,2000"
        )
    )
    assert (
        importer.get_rows("answers", "question", "recorded_correct") == [("who", True), ("where", False)] * 2
    )


def test_choice_in_another_task_is_not_an_answer(importer):
    question_row = (
        f"{SESSION_CELLS},PennController,1,0,items,NULL,Controller-Question,q,Did Al eat?,no,3000,1,1,NULL\n"
    )
    text = format_pcibex_results("Selector,colour,Selection,1,1000").rpartition(SESSION_CELLS)[0]
    text += format_column_comments([*LOGGED_COLUMNS, "Whether or not answer was correct"]) + question_row
    importer.assert_rejects("nothing scores", text, columns={"correct_answer": "key"})


def test_practice_is_detected_in_camel_case_label(importer):
    importer("item,condition,sentence\n1,a,Al fell.\n2,GuidedPractice1,Bo ran.\n")
    assert importer.get_rows("sentences", "kind") == [("experimental",), ("practice",)]


def test_ids_of_an_earlier_import_are_redacted(importer):
    header = "participant,item,condition,response\n"
    items = "item,condition,sentence,question,answer\n1,a,Al fell.,Who fell?,Al\n"
    importer(items, header + "kx-407,1,a,Al\n")
    importer(header + "mm-512,1,a,I came with KX-407 today\n")
    assert importer.get_rows("answers", "answer") == [("Al",), ("I came with [redacted] today",)]


def format_judgments(*trials):
    """Format judgments. Each trial is a label, a group, a question and a response, with no sentence."""
    text = ""
    for n, (label, group, question, response) in enumerate(trials):
        start = f"{SESSION_CELLS},AcceptabilityJudgment,{n},0,{label},{group}"
        text += (
            format_column_comments([*FIXED_COLUMNS, "Sentence (or sentence MD5)"]) + f"{start},undefined\n"
        )
        text += format_column_comments(
            [*FIXED_COLUMNS, "Question", "Answer", "Whether or not answer was correct", "Time taken"]
        )
        text += f"{start},{question},{response},NULL,900\n"
    return text


def test_ratings_without_text_are_separated_from_another_task(importer):
    importer(format_judgments(("a", 1, "NULL", 4), ("b", 2, "NULL", 2), ("infer", 3, "NULL", "It follows")))
    assert importer.get_rows("ratings", "item", "rating") == [("1", 4), ("2", 2)]
    assert "undefined" not in importer.read_stored_text()


def test_sentences_displayed_as_questions_are_distinct(importer):
    texts = [f"Al ate {n} pies." for n in range(10)]
    importer(format_judgments(*(("a", "NULL", text, 4) for text in texts)))
    assert importer.get_rows("sentences", "sentence") == [(text,) for text in texts]
    assert len(importer.get_rows("ratings", "rating")) == 10


def test_group_number_is_removed_from_labels_and_textless_fillers_are_distinct(importer):
    items = [(f"item{n}-{'ab'[n % 2]}", n, "NULL", 4) for n in range(1, 9)]
    study = importer(format_judgments(*items, *[("filler", "NULL", "NULL", 2)] * 2))
    assert set(study.tables["sentences"]["condition"]) == {"item-a", "item-b", "filler"}
    assert importer.get_rows("ratings", "rating") == [(4,)] * 8 + [(2,)] * 2


def test_a_typed_note_is_counted_and_two_labels_are_a_choice(importer):
    text = format_judgments(("a", 1, "NULL", "Good"), ("b", 2, "NULL", "Bad"))
    importer(text + "PILOT ENDS HERE\n")
    assert importer.get_rows("ratings", "item", "scale", "rating") == [
        ("1", "chose_good", 1),
        ("2", "chose_good", 0),
    ]
    assert "left out 1 rows of notes, such as 'PILOT ENDS HERE'" in str(importer.summary)


def test_equal_ratings_from_one_ip_hash_are_distinguished_by_answer_times(importer):
    first = format_judgments(("a", 1, "NULL", 4), ("b", 2, "NULL", 2))
    later = first.replace("1500000000", "1500000999")
    importer(first + later + later.replace("999,", "555,").replace(",900", ",1200"))
    assert importer.get_rows("ratings", "participant") == [(1,), (1,), (2,), (2,)]
