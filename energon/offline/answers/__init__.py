"""Answers lookups from a sample account, in the provider's shapes and words."""

from energon.offline.answers import ec2, iam, services
from energon.offline.answers.question import ANSWERS, NoAnswer, Question

__all__ = ["ANSWERS", "NoAnswer", "Question", "ec2", "iam", "services"]
