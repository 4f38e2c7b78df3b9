# Columns that mean the same wherever they appear. Any other column is described in its own file's header.
study: The study's folder name under data/.
item: The item, as the study names it. Its sentences differ by condition.
condition: The condition, as the study names it.
construction: The kind of garden path, such as NP/S, NP/Z or MV/RR. 'all' in a study that has no such factor.
sentence_id: A row of `sentences`. Numbers are given anew at each build.
sentence: The sentence as readers and models see it, without region marks.
question_id: A row of `questions`. Numbers are given anew at each build.
question: The comprehension question.
question_type: The kind of question, as the study names it.
word_index: The word's position in its sentence, from 1.
word: What a reader sees between spaces, punctuation attached.
region: The region's position in its sentence, from 1.
roi: Distance from the critical word or region. 0 is that word or region, 1 and 2 are spillover.
participant: The participant's number within the study, in order of first appearance.
measure: What was measured of reading, such as self_paced, maze, go_past or regressions.
entry: The name of the model's entry in params.yaml. It tells settings of one model apart.
model: The Hugging Face id of the model.
revision: The checkpoint of the model, as params.yaml names it.
parser: The spaCy pipeline that made the parses.
layer: The hidden layer. 0 is the embeddings.
role: The semantic role, agent or goal.
seed: The random seed.
predictor_id: A row of `predictors`. Numbers are given anew at each build.
predictor: The name of a word-level predictor of reading difficulty.
pearson_r: Pearson's correlation coefficient.
p_value: Two-sided p-value.
ci_low: Lower end of the 95% interval.
ci_high: Upper end of the 95% interval.
std_error: Standard error of the estimate.
n_items: The number of items behind the figure.
label: The predictor's short unique name, from `predictors`.
cell: The levels of the factors other than the study's contrast, joined by commas. 'all' if there are none.
unit: What one reading covers, 'word' or 'region'.
position: The word's or region's position in its sentence, from 1.
region_aggregate: How words' values are joined into one, 'sum', 'mean' or 'max'.
n_readings: The number of readings behind the figure.
df: Degrees of freedom.
fit_id: A row of `mixed_models`.
responder: Who answered, 'people' or a model as `qa_results` names it.
source: Where the answers come from, 'people', 'run' (computed here) or 'authors' (imported).
question_kind: span if the answer is a part of the sentence, or yes_no.
scoring: The rule that scored the answers, 'strict', 'lenient' or 'recorded' (the source's own).
error_type: What is wrong with a span answer that the lenient rule rejects. See `answer_scores`.
loading: "'correct', or 'as_released' where the checkpoint is read with BERT's tokenizer and model class."
word_set: "'all', or 'no_prepositions' where no preposition is trained or tested on."
is_chosen_layer: Whether this layer has the best validation accuracy for Goal, averaged over seeds.
