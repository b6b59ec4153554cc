package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
	"github.com/cardwalk/cardwalk/ui/paint"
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
		RuleID    string            `json:"ruleId"`
		RuleIndex int               `json:"ruleIndex"`
		Level     string            `json:"level"`
		Message   sarifText         `json:"message"`
		Locations []sarifLocation   `json:"locations"`
		Prints    map[string]string `json:"partialFingerprints"`
		Fixes     []sarifFix        `json:"fixes,omitempty"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
		Properties  struct {
			Safe bool `json:"safe"`
		} `json:"properties"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
			EndLine     int `json:"endLine"`
			EndColumn   int `json:"endColumn"`
		} `json:"deletedRegion"`
		Inserted sarifText `json:"insertedContent"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   struct {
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
		level, message := f.Severity.String(), text.Clean(subject(f)+f.Message+" "+f.Hint)
		if address.IsWeb(f.Document) {
			message += " (In " + text.Clean(paint.Where(f)) + ")"
		}
		if f.External {
			level, message = rules.Note.String(), "In another publisher's catalog: "+message
		}
		w.run.Results = append(w.run.Results, sarifResult{
			RuleID:    f.Rule.ID,
			RuleIndex: slices.Index(rules.All, f.Rule),
			Level:     level,
			Message:   sarifText{sarifEscapes.Replace(strings.TrimSpace(message))},
			Locations: []sarifLocation{locate(f)},
			Prints:    map[string]string{"cardwalk/v1": f.Fingerprint().Hash()},
			Fixes:     sarifFixes(f),
		})
	}
	return nil
}

func sarifFixes(f *model.Finding) []sarifFix {
	own := fixOf(f)
	if own == nil {
		return nil
	}
	fix := sarifFix{Description: sarifText{sarifEscapes.Replace(text.Clean(own.Title))}}
	fix.Properties.Safe = own.Safe
	for i, e := range own.Edits {
		if i == 0 || e.Document != own.Edits[i-1].Document {
			fix.Changes = append(fix.Changes, sarifChange{Artifact: artifactOf(e.Document, f.In != nil)})
		}
		r := sarifReplacement{Inserted: sarifText{e.Text}}
		r.Deleted.StartLine, r.Deleted.StartColumn = e.Start.Line, e.Start.Column
		r.Deleted.EndLine, r.Deleted.EndColumn = e.End.Line, e.End.Column
		change := &fix.Changes[len(fix.Changes)-1]
		change.Replacements = append(change.Replacements, r)
	}
	return []sarifFix{fix}
}

func artifactOf(document string, wasRead bool) sarifArtifact {
	path, _ := workingPath(document, wasRead)
	if address.IsWeb(path) {
		return sarifArtifact{url.QueryEscape(hostOf(path)) + strings.TrimSuffix(address.Path(path), "/")}
	}
	return sarifArtifact{(&url.URL{Path: strings.TrimLeft(path, "/")}).String()}
}

// locate gives a finding a relative path, since GitHub refuses a whole upload for one URL.
func locate(f *model.Finding) (at sarifLocation) {
	standIn := *f
	for n := f.Node; n != nil && n.Entry != nil && address.IsWeb(standIn.Document); n = n.Parent {
		if n.ListedIn.Path != "" {
			standIn.Document, standIn.In, standIn.At = n.ListedIn.Path, n.ListedIn, n.Entry.Place("url")
		}
	}
	if n := f.Node; n != nil && n.Document != nil && n.Document.Path != "" && address.IsWeb(f.Document) {
		// A local index links it.
		standIn.Document, standIn.In, standIn.At = n.Document.Path, n.Document, jsondoc.Start
	}
	at.Physical.Artifact = artifactOf(standIn.Document, standIn.In != nil)
	at.Physical.Region.StartLine, at.Physical.Region.StartColumn = max(standIn.At.Line, 1), max(standIn.At.Column, 1)
	return at
}

func (w *sarifWriter) Close() error {
	driver := sarifDriver{Name: "cardwalk", Version: web.Version(), Language: "en"}
	for _, r := range rules.All {
		rule := sarifRule{
			ID: r.ID, ShortDescription: sarifText{r.When}, FullDescription: sarifText{r.Why},
			Help: sarifText{sarifEscapes.Replace("Before: " + r.Before + "\nAfter: " + r.After)},
		}
		rule.Configuration.Level = r.Severity.String()
		driver.Rules = append(driver.Rules, rule)
	}
	w.run.Tool.Driver = driver
	w.run.Invocations = []sarifInvocation{{!w.failed}}
	w.run.Language = driver.Language
	w.run.ColumnKind = "unicodeCodePoints"
	w.run.Newlines = []string{"\r\n", "\n"}
	return writeJSON(w.out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{w.run}})
}
