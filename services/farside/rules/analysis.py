"""One short stretch of a match's analysis. Where a stretch ends changes nothing that is said."""

import time

import msgspec

from farside.games.analysis.judge import NoAnalysis
from farside.games.analysis.report import Analysis
from farside.games.analysis.review import Review, check_length
from farside.games.referee import Match, Rulebook, Setup
from farside.v1.rules_pb2 import Job, Verdict

STRETCH_CPU_S = 0.2


def analyse(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    setup, read = msgspec.json.decode(job.setup, type=Setup), rules.entries.decode
    try:
        analysis = msgspec.json.decode(job.analysis, type=Analysis)
    except msgspec.DecodeError:
        analysis = Analysis()
    try:
        check_length(job.number)
        match = Match.blank(rules, setup)
        match.fold(map(read, job.entries[: analysis.steps]))
        review, until = Review(match, setup, analysis), time.process_time() + STRETCH_CPU_S
        for entry in job.entries[analysis.steps :]:
            review.take(read(entry))
            if time.process_time() > until:
                break
        analysis = review.so_far()
    except NoAnalysis as why:
        analysis = Analysis("none", str(why))
    verdict.analysis = msgspec.json.encode(analysis)
