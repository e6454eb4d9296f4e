"""Labels as prompts, for the classifiers that read their names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from skfilm.table._names import name_key


def as_label_texts(labels: Any) -> dict[str, list[str]]:
    """Return each label with its descriptions, from a list of names or a dict."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise TypeError(
            f"labels={labels!r} is not a list. Give names, such as ['joy', 'fear'], or "
            "a dict from each name to a description."
        )
    is_dict = isinstance(labels, Mapping)
    texts: dict[str, list[str]] = {}
    spelt: dict[str, str] = {}
    for label in labels:
        own = (labels[label] if is_dict else None) or []  # type: ignore[index]
        own = [own] if isinstance(own, str) else list(own)
        if not isinstance(label, str) or not (own or _has_meaning(label)):
            raise ValueError(
                f"The label {label!r} is not a word, so there is nothing to go by. "
                "Give names, or a dict from each name to a description."
            )
        if (key := name_key(label)) in spelt:
            raise ValueError(f"{spelt[key]!r} and {label!r} are one label. Keep one.")
        spelt[key], texts[str(label)] = label, own
    if not texts:
        raise ValueError("labels is empty. Name some, or leave it out.")
    return texts


def fill_templates(templates: Sequence[str], label: str) -> list[str]:
    """Return the prompts for a label. A number, such as ``"3"``, has none."""
    if not _has_meaning(label):
        return []
    name = label.replace("_", " ")
    templates = [templates] if isinstance(templates, str) else templates
    return [template.replace("{}", name) for template in templates]


def _has_meaning(label: str) -> bool:
    return any(character.isalpha() for character in label)
