"""The roles that columns can have, and the headers that conventionally name them."""

import re

from gardenpath.studies.table_files import normalize_header


def _list_id_headers(stems: str) -> str:
    suffixes = ("", "id", "number", "no", "num", "nr")
    return " ".join(stem + suffix for stem in stems.split() for suffix in suffixes)


# Maps each measure to the other headers of a column that contains it.
MEASURES = {
    "self_paced": "spr self_paced_reading",
    "maze": "maze_rt",
    "first_fixation": "first_fixation_duration first_fix first_fix_dur first_duration ffd ff ffdur "
    "ia_first_fixation_duration",
    "single_fixation": "single_fixation_duration sfd",
    "gaze": "gaze_duration gaze_dur gd gzd gdur first_pass first_pass_time first_pass_duration "
    "first_pass_reading_time fp fpt fprt firstrun_dur ia_first_run_dwell_time",
    "right_bounded": "right_bounded_rt right_bounded_time right_bound rbrt "
    "ia_selective_regression_path_duration",
    "go_past": "go_past_time go_past_duration gp gpt regression_path regression_path_duration "
    "regression_path_time rp rpd rpdur firstrun_go_past ia_regression_path_duration",
    "rereading": "rereading_time second_pass second_pass_time rr rrt",
    "total_time": "total_reading_time total_fixation_time total_fixation_duration total_duration tt "
    "trt tft tvt tot_fix_dur dwell_time ia_dwell_time",
    "regressions": "regression regression_out regressions_out first_pass_regression fp_reg reg_out rego pr "
    "firstrun_reg_out ia_regression_out",
    "regressions_in": "regression_in reg_in ia_regression_in",
}
# Maps each role to its other headers, in order of preference. Case, spaces and punctuation are ignored.
ROLES = {
    "item": f"{_list_id_headers('item')} item_here items itens set set_id sentence_id stimulus_id sent_id "
    "sent_nr sent_no sent_num sentence_number sentence_nr sentence_no sentence_num stim_id",
    "condition": f"cond condition_name condition_label conditions condição condición bedingung "
    f"{_list_id_headers('condition cond')}",
    "sentence": "target_sentence stimulus stim stimuli sentence_text full_sentence sentences sent "
    "text phrase prompt",
    "kind": "",
    "context": "context_sentence preamble",
    "critical_word": "critical_word_index critical_word_number critical_word_position critical_position "
    "crit_word crit_pos disamb_position disambiguating_word target_position target_word",
    "critical_region": "critical_region_number crit_region target_region disambiguating_region",
    "question": "comprehension_question comp_question question_text",
    "question_type": "quest_type q_type",
    "correct_answer": "expected_answer answer_key correct_response correct_key correct_ans corr_ans "
    "correct_resp response_true",
    "answer": "answers ans",
    "response": "resp participant_answer participant_response response_chosen key_press button_pressed",
    "correct": "is_correct accuracy acc correctness corr question_acc question_accuracy question_correct "
    "answer_correct response_correct q_correct",
    "rating": "judgment judgement raw_judgment acceptability acceptability_rating likert",
    "participant": f"{_list_id_headers('participant subject subj')} sub sub_id ppt pid part_id "
    "participant_code prolific_id prolific_pid worker_id sona_id submission_id recording_session_label "
    "reader reader_id participante sujeito sujeitos sujeto sujet versuchsperson proband",
    "trial": "trial_order trial_number trial_no trial_num trial_nr trial_index presentation_order "
    "order sent_pos",
    "word_index": "word_number word_no word_num word_nr word_idx word_position word_pos wnum "
    "wordn word_in_item position pos zone",
    "region": "region_number region_no region_num region_nr region_index region_id segment "
    "segment_number chunk "
    "ia_id aoi_id aoi roi",
    "word": "words region_text segment_text each_word ia_label",
    "measure": "fixation_type",
    "value": "rt rt_ms reading_time reading_time_ms reading_times rts times spr_rts raw_rt mean_rt "
    "mean_rt_ms rt_mean mean_reading_time reaction_time reaction_times response_time response_times mean "
    "mean_ms duration duration_ms",
    "predictor": "",
    **MEASURES,
}
POSITION_ROLES = frozenset({"word_index", "region"})
VALUE_ROLES = frozenset({"value", *MEASURES})
RESPONSE_ROLES = frozenset({"response", "answer", "correct", "rating"})
REGION_HEADER = re.compile(r"(?:region|reg|r|segment|seg|chunk|word|w)_?([0-9]{1,3})")
# Maps a header to its value for a word that was skipped, or first fixated after later text.
SKIP_FLAGS = {"iaskip": True, "iafirstfixprogressive": False, "fpfix": False, "firstrunskip": True}
MISSING_POSITION_MESSAGE = (
    "no column specifies which word or region a time belongs to; name it with --column word_index=NAME "
    "or --column region=NAME, or pass --column region=critical if all times are the critical region's, "
    "or --column region=1 if they are for entire sentences"
)


def normalize_name(name: str) -> str:
    """Remove case, spaces and punctuation from `name`."""
    return normalize_header(name).replace("_", "")


def get_default_unit(header: str) -> str:
    """Return the unit of the times under `header`. By convention, component.rt is in seconds."""
    return "s" if header.lower().endswith(".rt") else "ms"


def _invert_aliases(aliases: dict[str, str]) -> dict[str, str]:
    return {normalize_name(alias): name for name, text in aliases.items() for alias in [name, *text.split()]}


# The keys of both are normalized names.
MEASURE_BY_NAME = _invert_aliases(MEASURES)
MEASURE_BY_NAME |= {
    template.format(name): measure
    for template in ("rt{}", "{}ms")
    for name, measure in MEASURE_BY_NAME.items()
}
ROLE_BY_NAME = _invert_aliases(ROLES) | MEASURE_BY_NAME


def get_role(name: str) -> str | None:
    return ROLE_BY_NAME.get(normalize_name(name))
