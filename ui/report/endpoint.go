package report

import (
	"slices"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Endpoint is where a card's server or agent runs.
type Endpoint struct {
	URL       string `json:"url"`
	Transport string `json:"transport,omitempty"`
	Probe     string `json:"probe,omitempty"`
	Steps     []Step `json:"steps,omitempty"`
	Server
}

// Step is one rung of a probe.
type Step struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Result string `json:"result" jsonschema:"ok, aside, warning or error"`
}

// Server is what a probed MCP server offers beside its tools.
type Server struct {
	Protocol     string   `json:"protocolVersion,omitempty"`
	Instructions string   `json:"instructions,omitempty"`
	Capabilities []string `json:"capabilities,omitempty"`
	Prompts      []string `json:"prompts,omitempty"`
	Resources    []string `json:"resources,omitempty"`
	Templates    []string `json:"resourceTemplates,omitempty"`
}

func endpointOf(view model.EndpointView) Endpoint {
	e := Endpoint{URL: view.Address(), Transport: view.Transport, Probe: view.Outcome()}
	if view.Diagnosis == nil {
		return e
	}
	for i := range view.Diagnosis.Rungs {
		rung := &view.Diagnosis.Rungs[i]
		step := Step{rung.Name, rung.Status, "ok"}
		if severity := rung.Severity(); severity >= rules.Warning {
			step.Result = severity.String()
		} else if rung.Aside {
			step.Result = "aside"
		}
		e.Steps = append(e.Steps, step)
	}
	if s := view.Probe.Server; s != nil {
		e.Server = Server{
			Protocol: s.Protocol, Instructions: s.Instructions, Capabilities: slices.Clone(s.Capabilities),
			Prompts: namesOf(s.Prompts), Resources: namesOf(s.Resources), Templates: namesOf(s.Templates),
		}
	}
	return e
}

func namesOf(items []doc.Item) (names []string) {
	for _, item := range items {
		names = append(names, item.Name)
	}
	return names
}
