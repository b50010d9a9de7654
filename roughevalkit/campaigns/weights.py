"""Shares `--alt-weights` out between a campaign's ensembles and its reference."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from roughevalkit.errors import OptionError
from roughevalkit.options import Options


@dataclass(frozen=True)
class Weights:
    """Either part is empty if it was not given."""

    members: tuple[float, ...] = ()
    references: tuple[float, ...] = ()

    @classmethod
    def of(cls, options: Options, ensembles: Collection[int], refs: int) -> Weights:
        """`ensembles` has their sizes. Every system must meet the same weighted reference."""
        given, sizes = options.alt_weights, set(ensembles)
        if not given or not sizes:
            options.file_weights(1, refs)
            return cls((), given)
        for_references, for_members = len(given) == refs > 1, len(given) in sizes
        if for_references and for_members:
            raise OptionError(
                f"{len(given)} weights would suit both an ensemble and the reference; give those "
                "of the members and then those of the references"
            )
        if for_references:
            return cls((), given)
        if len(sizes) > 1:
            raise OptionError(
                "alt_weights holds for every ensemble, but they differ in size; to give a member "
                "more weight in one of them, list it again"
            )
        members, references = options.file_weights(min(sizes), refs)
        return cls(members, () if for_members else references)

    def for_system(self, options: Options, is_ensemble: bool, hyps: int) -> Options:
        """The options with which `score` would be called, for a system of `hyps` voters."""
        members = self.members if is_ensemble else ()
        if members and len(members) != hyps:
            raise OptionError(
                f"{len(members)} weights for an ensemble of {hyps} annotators; give each a file"
            )
        if self.references and hyps > 1:
            members = members or (1.0,) * hyps
        return replace(options, alt_weights=members + self.references)
