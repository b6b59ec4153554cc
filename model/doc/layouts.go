package doc

import (
	"fmt"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/rules"
)

// Short names, so that a layout reads as a table.
const (
	aString  = jsondoc.String
	anArray  = jsondoc.Array
	anObject = jsondoc.Object

	first    = rules.FirstDraft
	v10      = rules.Catalog10
	v09      = rules.Catalog09
	anyAI    = rules.AICatalog
	ard      = rules.ARD
	both     = rules.BothSpecs
	scanners = rules.AgentReady
	everyone = rules.EveryReader
)

const (
	partyExample      = `{"displayName": "Example", "identifier": "` + rules.YourDomain + `"}`
	extensionsExample = `{"com.example.tier": "gold"}`
	manifestExample   = `{"identity": "did:web:` + rules.YourDomain + `", "attestations": [` + attestationExample + `]}`
	timeExample       = `"2026-03-01T12:00:00Z"`
)

func party(name, identifier string) string {
	return fmt.Sprintf(`{"displayName": %s, "identifier": %s}`, jsondoc.Quote(name), jsondoc.Quote(identifier))
}

func laidOut(l *layout) func(shape, jsondoc.Value) {
	return func(s shape, v jsondoc.Value) { s.object(v, l) }
}

var catalogLayout = &layout{"catalog", []member{
	{name: "specVersion", kind: aString, in: anyAI | scanners, needs: anyAI, example: `"1.0"`, then: checkVersion,
		lacking: lacksVersion},
	{name: "host", kind: anObject, in: anyAI | scanners, example: partyExample, then: laidOut(hostLayout),
		lacking: lacksHost},
	{name: "entries", kind: anArray, of: anObject, in: everyone,
		example: `[{"identifier": …, "displayName": …, "type": …, "url": …}]`},
	{name: "collections", kind: anArray, of: anObject, in: first, then: laidOut(collectionLayout)},
	{name: "metadata", kind: anObject, in: first, example: `{"tier": "gold"}`},
	{name: "extensions", kind: anObject, in: v10 | v09, example: extensionsExample, then: checkExtensions},
	{name: "signature", in: v10 | v09, then: checkSignature, lacking: mayLack},
}}

var hostLayout = &layout{"host", []member{
	{name: "displayName", kind: aString, in: everyone, needs: everyone, example: `"` + rules.YourDomain + `"`,
		aliases: []string{"name", "title"}},
	{name: "identifier", kind: aString, in: everyone, needs: scanners, example: `"` + rules.YourDomain + `"`,
		aliases: []string{"id"}},
	{name: "documentationUrl", kind: aString, in: anyAI},
	{name: "logoUrl", kind: aString, in: anyAI},
	{name: "trustManifest", kind: anObject, in: first | v10, example: manifestExample, then: checkManifest},
}}

var collectionLayout = &layout{"collection", []member{
	{name: "displayName", kind: aString, in: first, needs: first, mild: true, example: `"Finance"`,
		aliases: []string{"name", "title"}},
	{name: "url", kind: aString, in: first, needs: first, example: `"https://example.com/finance.json"`,
		aliases: urlAliases},
	{name: "description", kind: aString, in: first},
	{name: "tags", kind: anArray, of: aString, in: first},
}}

var urlAliases = []string{"href", "uri", "link"}

var entryLayout = &layout{"entry", []member{
	{name: "identifier", kind: aString, in: everyone, needs: everyone, example: anyURN, aliases: []string{"id", "urn"},
		then: checkIdentifier},
	{name: "type", kind: aString, in: everyone, needs: everyone,
		aliases: []string{"contentType", "mimeType", "media_type"}, lacking: lacksType},
	{name: "mediaType", kind: aString, in: first, lacking: mayLack},
	{name: "displayName", kind: aString, in: everyone, needs: first | ard, aliases: []string{"name", "title"},
		lacking: lacksName},
	{name: "url", kind: aString, in: everyone, aliases: urlAliases, lacking: lacksURL},
	{name: "data", lacking: mayLack},
	{name: "inline", lacking: mayLack},
	{name: "description", kind: aString, in: both},
	{name: "version", kind: aString, in: both},
	{name: "updatedAt", kind: aString, in: both, example: timeExample, then: checkTime},
	{name: "tags", kind: anArray, of: aString, in: both, example: `["weather"]`},
	{name: "publisher", kind: anObject, in: anyAI, example: partyExample, then: laidOut(publisherLayout)},
	// A pre-release that the SDKs follow has the digest and the manifests of 0.9 under "1.0".
	{name: "digest", kind: aString, in: v10 | v09, then: checkEntryDigest},
	{name: "trustManifest", kind: anObject, in: first | v10 | ard, example: manifestExample, then: checkManifest},
	{name: "trustManifests", kind: anArray, of: anObject, in: v10 | v09, example: `[{"contributor": …}]`,
		then: checkNewerManifest},
	{name: "metadata", kind: anObject, in: first | ard, example: `{"tier": "gold"}`, then: checkMetadata},
	{name: "extensions", kind: anObject, in: v10 | v09, example: extensionsExample, then: checkExtensions},
	{name: "capabilities", kind: anArray, of: aString, in: ard, example: `["Forecast"]`},
	{name: "representativeQueries", kind: anArray, of: aString, in: ard, example: `["will it rain in Oslo"]`},
	{name: "@context", in: ard, then: checkContext, lacking: mayLack},
	{name: "@id", kind: aString, in: ard, then: checkID, lacking: mayLack},
}}

var publisherLayout = &layout{"publisher", []member{
	{name: "identifier", kind: aString, in: anyAI, needs: anyAI, example: `"` + rules.YourDomain + `"`,
		aliases: []string{"id"}},
	{name: "displayName", kind: aString, in: anyAI, needs: anyAI, example: `"` + rules.YourDomain + `"`,
		aliases: []string{"name"}},
	{name: "identityType", kind: aString, in: anyAI},
}}

// mayLack is for a member that nothing is taken to be a near miss of.
func mayLack(shape, jsondoc.Value, jsondoc.Value) {}
