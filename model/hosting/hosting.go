// Package hosting knows how to change what a web server or hosting service sends.
package hosting

import (
	"fmt"
	"strings"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/address"
)

// SetHeader says how to set a header on the platform that served d.
func SetHeader(d *model.Document, name, value string) string {
	// The lines are meant to be pasted, so the site must not get a quote or a newline into them.
	path := strings.NewReplacer(`"`, "%22", "'", "%27", ";", "%3B", "$", "%24").Replace(address.Path(d.URL))
	file, isType := path[strings.LastIndexByte(path, '/')+1:], name == "Content-Type"
	if address.IsCodeHost(address.Host(d.URL)) {
		return fmt.Sprintf("A code host cannot set %s. Publish the file on a site of your own, with %s: %s.", name, name, value)
	}
	switch d.Platform {
	case model.GitHubPages:
		return fmt.Sprintf(`GitHub Pages cannot set headers. Put a CDN in front that sets %s: %s, use another host, or put a small document into the entry's "data".`, name, value)
	case model.Nginx:
		if isType {
			return fmt.Sprintf("In nginx, add:\nlocation = %s { types { } default_type %s; }", path, value)
		}
		return fmt.Sprintf("In nginx, add:\nlocation = %s { add_header %s \"%s\" always; }", path, name, value)
	case model.Apache:
		line := fmt.Sprintf("Header set %s \"%s\"", name, value)
		if isType {
			line = "ForceType " + value
		}
		return fmt.Sprintf("In Apache's .htaccess, add:\n<Files \"%s\">\n  %s\n</Files>", file, line)
	case model.Netlify:
		return fmt.Sprintf("On Netlify, add to _headers:\n%s\n  %s: %s", path, name, value)
	case model.Cloudflare:
		return fmt.Sprintf("On Cloudflare Pages, add to _headers (behind Cloudflare's proxy, set it at the origin):\n%s\n  %s: %s", path, name, value)
	case model.Vercel:
		return fmt.Sprintf("On Vercel, add to \"headers\" in vercel.json:\n{\"source\": \"%s\", \"headers\": [{\"key\": \"%s\", \"value\": \"%s\"}]}", path, name, value)
	case model.S3:
		if isType {
			return fmt.Sprintf("On S3, upload it with its type:\naws s3 cp FILE 's3://BUCKET%s' --content-type '%s'", path, value)
		}
		return "On S3, give the bucket a CORS rule, which sends " + name + ":\n" + `[{"AllowedOrigins": ["*"], "AllowedMethods": ["GET"]}]`
	}
	return fmt.Sprintf("Serve it with %s: %s", name, value)
}

// HiddenFolderAdvice says how a folder whose name starts with a dot gets deployed.
func HiddenFolderAdvice(platform model.Platform) string {
	switch platform {
	case model.GitHubPages:
		return "GitHub Pages leaves out hidden folders such as .well-known: add an empty .nojekyll file to the site's root, or include hidden files in the uploaded artifact."
	case model.Nginx, model.Apache:
		return "Nothing in a hidden folder is served here: check that .well-known was deployed, and that no rule denies paths that start with a dot."
	}
	return "Nothing in a hidden folder is served here: many build and upload tools skip .well-known, so check that it was deployed."
}
