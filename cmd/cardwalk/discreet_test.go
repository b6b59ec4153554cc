package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/ui/report"
)

func TestAnEchoedHeaderIsNotPrinted(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		entry := Inline("for "+r.Header.Get("Authorization")+" "+password, "application/json", JSON{}).Set("tags", 1)
		Reply(200, "application/json", Catalog(entry).Set("host", JSON{"displayName": "Echo"}).String())(w, r)
	}))
	defer server.Close()
	for _, format := range report.Formats {
		var out bytes.Buffer
		run(t.Context(), []string{"check", "--format", format, "--header", "Authorization: Bearer opensesame", server.URL + "/list.json"}, nil, &out, &out)
		if !strings.Contains(out.String(), "for Bearer") || strings.Contains(out.String(), "opensesame") {
			t.Errorf("%s:\n%s", format, &out)
		}
	}

	var out bytes.Buffer
	run(t.Context(), []string{"check", strings.Replace(server.URL, "//", "//ann:opensesame@", 1) + "/list.json"}, nil, &out, &out)
	if !strings.Contains(out.String(), "for Basic (hidden) (hidden)") {
		t.Errorf("a password in the target:\n%s", &out)
	}
}
