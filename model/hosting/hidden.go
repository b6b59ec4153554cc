package hosting

import "github.com/cardwalk/cardwalk/model"

// HiddenFolderAdvice says how a folder whose name starts with a dot gets deployed.
func HiddenFolderAdvice(platform model.Platform) string {
	switch platform {
	case model.GitHubPages:
		return "GitHub Pages leaves out hidden folders such as .well-known: " +
			"add an empty .nojekyll file to the site's root, or include hidden files in the uploaded artifact."
	case model.Nginx, model.Apache:
		return "Nothing in a hidden folder is served here: check that .well-known was deployed, " +
			"and that no rule denies paths that start with a dot."
	}
	return "Nothing in a hidden folder is served here: many build and upload tools skip .well-known, " +
		"so check that it was deployed."
}
