"""Blind comparison of systems' outputs by people."""

from polarized_vae.study.report import study_report
from polarized_vae.study.store import Study

__all__ = ["Study", "study_report"]
