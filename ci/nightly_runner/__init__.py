"""The implementation of ci/nightly.

A nightly run has three steps. `start` writes a plan of short jobs. `shard` runs the jobs, each of which
writes a result file. `merge` combines the results into the reports. The steps share only the state directory,
so each can be killed, repeated, or run on another machine.
"""
