"""`needs: [STEM, ...]` in a page's front matter names the pages that it builds on."""

from mkdocs.structure.pages import Page

from lessonkit.site.feature import Feature, log, pages_before


class Prerequisites(Feature):
    """Each is linked by its title in this language's `nav`, where it must come earlier."""

    def content(self, html: str, page: Page) -> str:
        stems = page.meta.get("needs") or []
        if not isinstance(stems, list):
            log.warning(f"{page.file.src_uri}: `needs` must be a list: needs: [{stems}]")
            return html
        earlier, links = pages_before(page), []
        for stem in stems:
            found = [other for other in earlier if other.file.name == str(stem)]
            if len(found) == 1:
                links.append((found[0].title, self.site.url(found[0].url, page)))
            else:
                fault = "names several pages" if found else "is no page before it in `nav`"
                log.warning(f"{page.file.src_uri}: needs {stem}, which {fault}")
        if not links:
            return html
        line = self.site.render("prerequisites/prerequisites.html", links=links)
        title, end, rest = html.partition("</h1>")
        return title + end + line + rest if end else line + html
