package main

import (
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

// The files in testdata/stored are as their formats' first releases wrote them, and are never rewritten.
func TestStoredFilesStillOpen(t *testing.T) {
	const recording, known = "../../testdata/stored/recording-1.har", "../../testdata/stored/baseline-1.json"
	for want, args := range map[string][]string{
		"17 resources, 4 errors":  {"check", recording},
		"dns-txt":                 {"check", recording},
		"slack_water":             {"show", recording, "tides"},
		"17 resources, 0 errors":  {"check", recording, "--baseline", known},
		"a recording of 2027-01-": {"show", recording},
		"Dover":                   {"call", "../../testdata/stored/recording-1-call.har", "high_water", "port=Dover"},
	} {
		out := printed(t, args...)
		Equal(t, want+" in\n"+out, strings.Contains(out, want) && !strings.Contains(out, "not recorded"), true)
	}
}
