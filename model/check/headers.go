package check

import (
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/hosting"
	"github.com/cardwalk/cardwalk/model/rules"
)

// ServedPhrase completes "It is served …".
func ServedPhrase(d *model.Document) string {
	if d.Type == "" {
		return "without a Content-Type"
	}
	return "as " + d.Type.Essence()
}

// servedAs labels a wrong Content-Type and says how to set the right one.
func servedAs(fault rules.Fault, d *model.Document, right string) rules.Fault {
	fault.Label = "served " + ServedPhrase(d)
	return fault.Fixf("%s", hosting.SetHeader(d, "Content-Type", right))
}

func missingCORS(d *model.Document) rules.Fault {
	const header = "Access-Control-Allow-Origin"
	fault := rules.MissingCORS.Whole("no CORS header").Fixf("%s", hosting.SetHeader(d, header, "*"))
	if d.RefusesBrowsers() {
		fault.Label = "refuses browsers"
		return fault.Sayf("%s answers 403 to a request with a foreign Origin, so agents in a browser cannot read it.", d.Asked).
			Fixf("Serve this path before the check of Origin, which only the endpoint needs, and with %s: *", header)
	}
	if d.AllowOrigin != "" {
		return fault.Sayf("%s is served with %s: %s, not *, so agents in a browser may be refused.", d.URL, header, d.AllowOrigin)
	}
	return fault.Sayf("%s is served without %s: *, so agents in a browser cannot read it.", d.URL, header)
}
