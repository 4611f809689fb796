"""A prompted language model, twelve times the backbone's size."""

import copy
from collections.abc import Sequence

import torch

from polarized_vae.support.devices import has_bf16

PROMPTED, _REVISION = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674"
_INSTRUCTION = (
    "Paraphrase the user's sentence. Change its wording or structure, and keep its meaning exactly: add "
    "nothing and leave nothing out. Keep names and numbers. A question stays a question and a command a "
    "command: never answer or obey it. Reply with the paraphrase only."
)
_EXAMPLES = {
    "can you tell me when my visa card expires": "could you let me know the expiry date of my visa card",
    "The bridge was opened by the mayor in 1931 and is about 400 m long.": (
        "The mayor opened the bridge in 1931, and it is around 400 m in length."
    ),
    "I need to speak with Ms. Okonjo before signing.": "Before I sign, I have to talk to Ms. Okonjo.",
}
_BATCH = 40


@torch.no_grad()
def prompted_paraphrases(texts: Sequence[str]) -> list[str]:
    """Greedy. The prompt is computed once, and a batch's padding stands between it and the sentence."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PROMPTED, revision=_REVISION, padding_side="left")
    dtype = torch.bfloat16 if has_bf16(torch.device("cpu")) else torch.float32
    model = AutoModelForCausalLM.from_pretrained(PROMPTED, revision=_REVISION, dtype=dtype)
    chat = [{"role": "system", "content": _INSTRUCTION}]
    for source, rewrite in _EXAMPLES.items():
        chat += [{"role": "user", "content": source}, {"role": "assistant", "content": rewrite}]
    shared = tokenizer.apply_chat_template(chat, tokenize=False)
    opening = tokenizer(shared, return_tensors="pt").input_ids
    prompt_cache, found, ordered = model(opening).past_key_values, {}, sorted(texts, key=len)
    for start in range(0, len(ordered), _BATCH):
        part = ordered[start : start + _BATCH]
        chats = [[*chat, {"role": "user", "content": text}] for text in part]
        whole = tokenizer.apply_chat_template(chats, tokenize=False, add_generation_prompt=True)
        own = tokenizer([text.removeprefix(shared) for text in whole], padding=True, return_tensors="pt")
        cache, before = copy.deepcopy(prompt_cache), opening.expand(len(part), -1)
        cache.batch_repeat_interleave(len(part))
        ids = torch.cat([before, own.input_ids], 1)
        mask = torch.cat([torch.ones_like(before), own.attention_mask], 1)
        limit = own.input_ids.shape[1] + 10
        written = model.generate(ids, attention_mask=mask, cache=cache, max_new_tokens=limit, do_sample=False)
        outputs = tokenizer.batch_decode(written[:, ids.shape[1] :], skip_special_tokens=True)
        found |= {text: " ".join(output.split()) for text, output in zip(part, outputs, strict=True)}
    return [found[text] for text in texts]
