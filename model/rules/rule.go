package rules

import (
	"fmt"

	"github.com/cardwalk/cardwalk/model/text"
)

// Rule is one kind of fault, with everything that is ever said about it.
type Rule struct {
	ID            string
	Severity      Severity
	ARD           Severity // in a catalog that follows ARD, where it differs
	Varies        string   // other cases with another severity
	When, Why     string
	Source        string // whose rule it is
	Before, After string
}

// All lists the rules in the order of the manual.
var All []*Rule

func define(r Rule) *Rule {
	All = append(All, &r)
	return &r
}

// Severities phrases the rule's severity with its exceptions.
func (r *Rule) Severities() string {
	phrase := r.Severity.String()
	if r.ARD != 0 {
		phrase += "; under ARD: " + r.ARD.String()
	}
	if r.Varies != "" {
		phrase += "; " + r.Varies
	}
	return phrase
}

// Find returns the rule with the given name. Its error suggests a near one.
func Find(id string) (*Rule, error) {
	ids := make([]string, len(All))
	for i, r := range All {
		ids[i] = r.ID
		if r.ID == id {
			return r, nil
		}
	}
	if near, ok := text.Nearest(id, ids, 4); ok {
		return nil, fmt.Errorf("no rule is named %q; did you mean %s?", id, near)
	}
	return nil, fmt.Errorf("no rule is named %q; `cardwalk explain` lists them", id)
}
