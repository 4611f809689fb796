"""A tree as labelled spans of words, the form that the parser learns and predicts."""

from dataclasses import dataclass

from polarized_vae.syntax.tree import ROOT, Tree

Span = tuple[int, int]  # the first word, and one past the last
Chain = tuple[str, ...]  # the labels of phrases that cover the same words, outermost first


@dataclass(slots=True)
class Bracketing:
    words: list[str]
    tags: list[str]
    phrases: dict[Span, Chain]  # without ROOT

    @classmethod
    def from_tree(cls, tree: Tree) -> "Bracketing":
        result = cls([], [], {})
        starts: dict[int, int] = {}
        for node in tree.postorder():
            start = starts[id(node)] = starts[id(node.children[0])] if node.children else len(result.words)
            if node.word is not None:
                result.words.append(node.word)
                result.tags.append(node.label)
            elif start < len(result.words) and not (node is tree and node.label == ROOT):
                span = (start, len(result.words))
                result.phrases[span] = (node.label, *result.phrases.get(span, ()))
        return result

    def to_tree(self) -> Tree:
        root = Tree(ROOT)
        path = [(root, len(self.words))]  # the open phrases, each with its end
        pending = sorted(self.phrases, key=lambda span: (-span[0], span[1]))
        for position, (word, tag) in enumerate(zip(self.words, self.tags, strict=True)):
            while path[-1][1] <= position:
                path.pop()
            while pending and pending[-1][0] == position:
                span = pending.pop()
                for label in self.phrases[span]:
                    phrase = Tree(label)
                    path[-1][0].children.append(phrase)
                    path.append((phrase, span[1]))
            path[-1][0].children.append(Tree(tag, [], word))
        return root
