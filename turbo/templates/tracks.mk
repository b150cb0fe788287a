# make once         run every track; with -j, side by side
# make due          run the tracks whose time has come, and print only news
# make track/NAME   run one track
#
# A track that fails stops no other. Locks and the hosts' gaps hold across all jobs.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
TRACKS_MAKEFILE := $(firstword $(MAKEFILE_LIST))

LATER_STAGES = "$(BIN)/turbo-convert" --quiet | "$(BIN)/turbo-diff-note" --quiet | "$(BIN)/turbo-write" --text $(NEWS)
PUBLISH = "$(BIN)/turbo-publish" $(NEWS)

.PHONY: once due FORCE

due: DUE = --due
due: NEWS = --news
once due: $(READY)
	@names=$$("$(BIN)/turbo-tracks" --names $(DUE)) || exit; \
	[ -z "$$names" ] || $(MAKE) -f $(TRACKS_MAKEFILE) --no-print-directory --keep-going \
		DUE=$(DUE) NEWS=$(NEWS) PUBLISH=true $$(printf 'track/%s ' $$names); \
	status=$$?; $(PUBLISH) && exit $$status

# The first line converts stored bodies again if the track's rules have changed.
track/%: FORCE $(READY)
	@"$(BIN)/turbo-fetch" --stored $* | $(LATER_STAGES)
	@"$(BIN)/turbo-fetch" --quiet $(DUE) $* | $(LATER_STAGES); status=$$?; $(PUBLISH) && exit $$status
