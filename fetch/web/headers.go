package web

import (
	"net/http"

	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

func (s *Source) headerFor(asked *source.Request) http.Header {
	known, _ := s.headers.Load(asked.Want.Type)
	header, _ := known.(http.Header)
	if header == nil {
		header = headerOfType(asked.Want.Type)
		s.headers.Store(asked.Want.Type, header)
	}
	if asked.Stale != nil {
		header = header.Clone()
		header.Set("If-None-Match", asked.Stale.Exchange.ETag())
	}
	return header
}

func headerOfType(t doc.MediaType) http.Header {
	header := http.Header{"Accept": {accept(t)}, "Origin": {model.BrowserOrigin}, "User-Agent": {UserAgent()}}
	if t.Kind() == doc.KindAgentCard {
		header.Set("A2A-Version", "1.0")
	}
	return header
}

func accept(t doc.MediaType) string {
	switch essence := t.Essence(); {
	case essence == "application/json" || !t.Valid():
		return "application/json, */*;q=0.8"
	case essence == "text/html":
		return "text/html, */*;q=0.8"
	default:
		return essence + ", application/json;q=0.9, */*;q=0.8"
	}
}
