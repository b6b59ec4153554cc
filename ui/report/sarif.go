package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Language    string            `json:"language"`
		Newlines    []string          `json:"newlineSequences"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Properties  struct {
			Targets []sarifTarget `json:"targets"`
		} `json:"properties"`
	}
	sarifDriver struct {
		Name     string      `json:"name"`
		Version  string      `json:"version"`
		Language string      `json:"language"`
		Rules    []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool `json:"executionSuccessful"`
	}
	sarifTarget struct {
		Target   string              `json:"target"`
		Verdicts map[string]string   `json:"verdicts"`
		Reasons  map[string][]string `json:"reasons"`
		Counts   Counts              `json:"counts"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		Configuration    struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// sarifWriter writes SARIF 2.1.0, with all targets in one run.
type sarifWriter struct {
	out    io.Writer
	run    sarifRun
	failed bool
}

func (w *sarifWriter) Write(r *model.Report) error {
	d := DataOf(r, nil, nil)
	w.run.Properties.Targets = append(w.run.Properties.Targets, sarifTarget{d.Target, d.Verdicts, d.Reasons, d.Counts})
	w.failed = w.failed || r.Interrupted || r.Unreachable
	for _, f := range r.Findings {
		var at sarifLocation
		at.Physical.Artifact.URI = f.Document
		if path, _ := workingPath(f); !address.IsWeb(path) {
			at.Physical.Artifact.URI = (&url.URL{Path: path}).String()
		}
		at.Physical.Region.StartLine, at.Physical.Region.StartColumn = max(f.At.Line, 1), max(f.At.Column, 1)
		level, message := f.Severity.String(), text.Clean(about(f)+f.Message+" "+f.Hint)
		if f.External {
			level, message = rules.Note.String(), "In another publisher's catalog: "+message
		}
		w.run.Results = append(w.run.Results, sarifResult{f.Rule.ID, slices.Index(rules.All, f.Rule), level, sarifText{sarifEscapes.Replace(strings.TrimSpace(message))}, []sarifLocation{at}})
	}
	return nil
}

func (w *sarifWriter) Close() error {
	driver := sarifDriver{Name: "cardwalk", Version: web.Version(), Language: "en"}
	for _, r := range rules.All {
		rule := sarifRule{ID: r.ID, ShortDescription: sarifText{r.When}, FullDescription: sarifText{r.Why}, Help: sarifText{sarifEscapes.Replace("Before: " + r.Before + "\nAfter: " + r.After)}}
		rule.Configuration.Level = r.Severity.String()
		driver.Rules = append(driver.Rules, rule)
	}
	w.run.Tool.Driver, w.run.ColumnKind, w.run.Invocations = driver, "unicodeCodePoints", []sarifInvocation{{!w.failed}}
	w.run.Language, w.run.Newlines = driver.Language, []string{"\r\n", "\n"}
	return writeJSON(w.out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{w.run}})
}
