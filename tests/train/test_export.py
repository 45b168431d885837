import ctranslate2
import pytest
import torch
from sentencepiece import SentencePieceProcessor

from lance_cli.errors import LanceError
from lance_train.export import export_model, export_writer, load_exported
from lance_train.finetune import finetune_writer
from lance_train.models import TOKENIZER_FILE, load_trained, writer_folder
from lance_train.pruning import Size
from lance_train.schedules import LinearDecay
from lance_train.train_settings import TrainSettings


@pytest.fixture(scope="module")
def run(new_run, tiny_t5, english_tokenizer):
    run = new_run()
    pretrained = run / "pretrained"
    tiny_t5(SentencePieceProcessor(model_proto=english_tokenizer).get_piece_size()).save_pretrained(
        pretrained
    )
    (pretrained / TOKENIZER_FILE).write_bytes(english_tokenizer)
    finetune_writer(run, str(pretrained), TrainSettings(steps=120, schedule=LinearDecay(0.01, 5)))
    export_writer(run, run / "model")
    return run


def read_tokenizer(folder):
    return SentencePieceProcessor(model_file=str(folder / TOKENIZER_FILE))


def write_messages(folder, sources):
    tokenizer = read_tokenizer(folder)
    pieces = [[*tokenizer.encode(source, out_type=str), "</s>"] for source in sources]
    results = ctranslate2.Translator(str(folder)).translate_batch(pieces, beam_size=1)
    return [tokenizer.decode(result.hypotheses[0]) for result in results]


def test_the_exported_writer_writes_what_it_was_taught(run, messages):
    assert write_messages(run / "model", messages) == list(messages.values())


def test_export_agrees_with_torch(run, messages):
    model, tokenizer = load_trained(writer_folder(run)), read_tokenizer(run / "model")
    # At this toy width, rounding the activations as well would hide errors in the weights.
    translator = ctranslate2.Translator(str(run / "model"), compute_type="float32")
    # Mismatched pairs, because near-certain tokens would agree whatever the error.
    for source, target in zip(messages, reversed(messages.values()), strict=True):
        source_ids, target_ids = tokenizer.encode([source, target], add_eos=True)
        loss = model(input_ids=torch.tensor([source_ids]), labels=torch.tensor([target_ids])).loss.item()
        [scored] = translator.score_batch(
            [tokenizer.id_to_piece(source_ids)], [tokenizer.id_to_piece(target_ids[:-1])]
        )
        assert -sum(scored.log_probs) / len(target_ids) == pytest.approx(loss, rel=0.02)


@pytest.mark.parametrize("version_1_1", [False, True])
def test_an_export_loads_back_within_rounding(run, tiny_t5, tmp_path, version_1_1):
    pieces = read_tokenizer(run / "model").get_piece_size()
    model = load_trained(writer_folder(run))
    if version_1_1:
        model = tiny_t5(pieces, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
        model.lm_head.weight = torch.nn.Parameter(torch.randn(model.shared.weight.shape))
    export_model(model, run / "model" / TOKENIZER_FILE, tmp_path)

    loaded = load_exported(tmp_path)
    assert loaded.config.scale_decoder_outputs == model.config.scale_decoder_outputs
    for name, weight in model.state_dict().items():
        assert (loaded.state_dict()[name] - weight).abs().max() <= weight.abs().max() / 250, name


def test_training_goes_on_from_an_export(run, new_run, messages):
    later = new_run()
    finetune_writer(later, str(run / "model"), TrainSettings(steps=2))
    export_writer(later, later / "model")
    assert write_messages(later / "model", messages) == list(messages.values())


def test_a_shrunk_model_learns_from_its_teacher_and_is_exported(run, new_run, messages):
    later = new_run()
    finetune_writer(later, str(run), TrainSettings(steps=80, schedule=LinearDecay(0.01, 5)), Size(2, 1, 32))
    finetune_writer(later, None, TrainSettings(steps=90))
    export_writer(later, later / "model")
    config = load_exported(later / "model").config
    assert (config.num_layers, config.num_decoder_layers, config.d_ff) == (2, 1, 32)
    assert write_messages(later / "model", messages) == list(messages.values())


def test_a_run_is_not_resumed_from_another_start(run):
    with pytest.raises(LanceError, match=r"was begun with --from .*pretrained"):
        finetune_writer(run, "default", TrainSettings(steps=1))


def test_weights_are_never_read_from_a_pickle(run, new_run, tmp_path):
    model = load_trained(writer_folder(run))
    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(LanceError, match="safetensors"):
        finetune_writer(new_run(), str(tmp_path), TrainSettings(steps=1))


def test_export_before_training_says_what_to_do(tmp_path):
    with pytest.raises(LanceError, match="finetune"):
        export_writer(tmp_path, tmp_path / "model")
