package doc

import (
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// KindRegistry is an ARD registry, which is searched and never fetched.
const KindRegistry Kind = "registry"

// TypeRegistry declares the base URL of a registry.
const TypeRegistry = "application/ai-registry+json"

func registryKind() descriptor {
	return descriptor{
		kind: KindRegistry, tag: "registry", phrase: "a registry", item: "result",
		types: []string{TypeRegistry, "application/ai-registry"},
	}
}

// Result is one answer of a registry: an entry, or a referral to another registry.
type Result struct {
	*Entry
	JSON []byte
}

// ReadResults reads a registry's answer to a search. Its entries may omit everything but their identifier.
func ReadResults(root jsondoc.Value) (results []Result, pageToken string) {
	room := roomIn(len(root.Raw()))
	for _, list := range []string{"results", "referrals"} {
		for v := range root.Get(list).Elements() {
			if !v.Is(jsondoc.Object) || v.Index() > limits.SearchResults {
				continue
			}
			e := describeEntry(v)
			if digest := v.Get("digest"); digest.Exists() && e.Digest() == "" {
				e.add(digestFault(digest))
			}
			if manifest := v.Get("trustManifest"); manifest.Is(anObject) {
				checkManifest(newShape(e.faults(), v10), manifest)
			}
			e.Referral = list == "referrals"
			if e.Referral {
				e.Type = TypeRegistry
			}
			if v.Get("url").Is(jsondoc.String) {
				e.readURL(v.Get("url"))
			} else if v.Has("data") {
				e.readData(v.Get("data"), room)
			}
			for _, name := range []string{"score", "source"} {
				if v.Has(name) {
					e.details.Edit().facts = append(e.Facts(), Fact{name, v.Get(name).Scalar()})
				}
			}
			results = append(results, Result{e, v.Raw()})
		}
	}
	return results, root.First("pageToken", "nextPageToken").Served()
}
