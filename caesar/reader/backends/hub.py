"""Finding and loading a Hugging Face model: safetensors alone, and none of its own code."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from caesar.errors import InputError

PREFIX = "hf:"
EXAMPLE = "hf:deepset/tinyroberta-squad2"

_SAFELY: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
_ATTENTION = "eager"
"""No other gives its weights, and a config's own choice may fetch a kernel and run it."""
_ADAPTER = "adapter_config.json"
_MERGE = (
    "Merge the adapter into its base model with PEFT's merge_and_unload, save that with "
    "save_pretrained, and give its folder."
)
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors"]


def named(reader: object) -> str | None:
    """The NAME of `hf:NAME`, or None for any other reader."""
    if not (isinstance(reader, str) and reader.strip().lower().startswith(PREFIX)):
        return None
    if name := reader.strip()[len(PREFIX) :].strip():
        return name
    raise InputError(f"{PREFIX} needs a model's name or folder after it, as in {EXAMPLE}.")


def stamp(name: str) -> tuple[tuple[Path, int], ...]:
    """Changes when a folder's model is saved again."""
    files = sorted(Path(name).expanduser().resolve().glob("*.safetensors"))
    return tuple((file, file.stat().st_mtime_ns) for file in files if file.exists())


def load(name: str) -> tuple[Any, Any]:
    """The question-answering network, on the CPU in float32, and its fast tokeniser."""
    try:
        import psutil  # noqa: F401
        import transformers
    except ImportError as error:
        raise InputError(
            f"{PREFIX}{name} needs two more packages. Run: pip install transformers psutil"
        ) from error
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    if (folder / _ADAPTER).is_file() and not any(folder.glob("model*.safetensors")):
        raise InputError(f"{name} holds only a LoRA or other adapter. {_MERGE}")
    config = _config(name, folder)
    if not any(folder.glob("model*.safetensors")):
        raise InputError(
            f"{name} has no weights in safetensors, and a pickle can run code, so none is opened. "
            "If you trust the model, load it with transformers and call save_pretrained."
        )
    with _quietly(name):
        network, report = transformers.AutoModelForQuestionAnswering.from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            dtype=torch.float32,
            attn_implementation=_ATTENTION,
            output_loading_info=True,
            **_SAFELY,
        )
    if report["missing_keys"]:
        raise _not_for_questions(name, f"its weights lack {min(report['missing_keys'])}")
    return network.requires_grad_(False), _tokeniser(name, folder, config)


def _download(name: str) -> Path:
    """The config comes first, so that nothing large is fetched for a model that is no use."""
    from huggingface_hub import errors, hf_hub_download, snapshot_download

    missing = InputError(
        f"There is no folder {name}, and the Hugging Face Hub has no such model that you may "
        "read. Check the name, or for a private model run: hf auth login"
    )
    if Path(name).is_file():
        raise InputError(f"{name} is a file. Give the folder that holds the model's config.json.")
    try:
        _config(name, Path(hf_hub_download(name, "config.json")).parent)
        return Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns="*/*"))
    except errors.GatedRepoError as error:
        raise InputError(
            f"{name} is gated. Accept its terms on the Hugging Face Hub, then run: hf auth login"
        ) from error
    except errors.HFValidationError as error:
        raise InputError(f"There is no folder {name}. Check the path.") from error
    except errors.RepositoryNotFoundError as error:
        raise missing from error
    except errors.RemoteEntryNotFoundError as error:
        why = "it has no config.json, so it may be only a LoRA or other adapter"
        raise InputError(f"{name} cannot be loaded: {why}. {_MERGE}") from error
    except InputError:
        raise
    except Exception as error:  # the client's errors share no base class
        answer = getattr(error.__cause__ or error, "response", None)
        if getattr(answer, "status_code", None) in (401, 403, 404):
            raise missing from error
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            cause, remedy = error.strerror, "Free some space, or set HF_HOME to another folder"
        else:
            cause = "the Hugging Face Hub cannot be reached, or HF_HUB_OFFLINE is set"
            remedy = "Go online once, or give a folder that holds the model"
        raise InputError(f"{name} could not be downloaded: {cause}. {remedy}.") from error


def _config(name: str, folder: Path) -> Any:
    import psutil
    import transformers

    if not (folder / "config.json").is_file():
        inner = sorted(folder.glob("*/config.json"), key=lambda file: file.stat().st_mtime_ns)
        remedy = f", such as {inner[-1].parent}" if inner else ""
        raise InputError(
            f"{name} has no config.json. Give a folder that Trainer or save_pretrained "
            f"wrote{remedy}."
        )
    with _quietly(name):
        config = transformers.AutoConfig.from_pretrained(folder, **_SAFELY)
        kinds = config.architectures or []
        if kinds and not any("QuestionAnswering" in kind for kind in kinds):
            raise _not_for_questions(name, f"it is a {kinds[0]}")
        with torch.device("meta"):
            empty = transformers.AutoModelForQuestionAnswering.from_config(
                config, trust_remote_code=False, attn_implementation=_ATTENTION
            )
            needed = 4 * empty.num_parameters()
    if needed > (free := psutil.virtual_memory().available + psutil.swap_memory().free):
        raise InputError(
            f"{name} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. Use "
            "a smaller model, or close other programs."
        )
    return config


def _tokeniser(name: str, folder: Path, config: Any) -> Any:
    import transformers

    remedy = "Save the one that it was trained with there: tokenizer.save_pretrained(folder)."
    with _quietly(name, remedy):
        tokeniser = transformers.AutoTokenizer.from_pretrained(
            folder,
            split_special_tokens=True,  # "</s>" in a passage is text, and no marker
            **_SAFELY,
        )
    # With no files to read, transformers makes a tokeniser of the special tokens alone.
    if not (tokeniser.is_fast and len(tokeniser) > 2 * len(tokeniser.all_special_ids)):
        raise InputError(f"{name} has no tokeniser that gives character offsets. {remedy}")
    if len(tokeniser) > getattr(config, "vocab_size", len(tokeniser)):
        raise InputError(f"{name} has a tokeniser with more words than its model. {remedy}")
    return tokeniser


def _not_for_questions(name: str, why: str) -> InputError:
    return InputError(
        f"{name} is not a model for extractive question answering: {why}. Use one that was "
        f"fine-tuned for that, such as {EXAMPLE}."
    )


@contextmanager
def _quietly(
    name: str, remedy: str = "Copy or download it again, or upgrade transformers."
) -> Iterator[None]:
    """Without transformers' own reports and bars, and with any failure as one line."""
    from transformers.utils import logging

    verbosity, hook = logging.get_verbosity(), logging.set_tqdm_hook(_no_bar)
    logging.set_verbosity(logging.CRITICAL)
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere, with any class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
        if "trust_remote_code" in str(error):
            cause, remedy = "it needs code of its own, which is never run", f"Try {EXAMPLE}."
        elif isinstance(error, MemoryError) or "allocate memory" in str(error):
            cause, remedy = "it is too large for the free memory", "Use a smaller model."
        raise InputError(f"{name} cannot be loaded: {cause}. {remedy}") from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def _no_bar(bar: Any, arguments: Any, keywords: dict[str, Any]) -> Any:
    return bar(*arguments, **keywords | {"disable": True})
