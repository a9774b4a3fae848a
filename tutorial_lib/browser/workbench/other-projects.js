// The projects that are not open: those that another replaced, and those that were imported.
/** @import { Bench } from "./bench.js" */
/** @import { Saved } from "./saved-projects.js" */
import { counted, make, setText } from "../page/dom.js";
import { deleteProject } from "./saved-projects.js";
import { controls, drawOnChange, hint, quietButton } from "./widgets.js";

/** @param {Bench} bench */
export function otherProjectsView(bench) {
  const title = make("summary");
  const list = make("ul", { className: "items" });
  const fields = make("fieldset", {}, list);
  const node = make("details", { className: "other-projects" }, title, fields);

  /** @param {Saved} saved */
  function item({ key, at, project }) {
    const name =
      [project.tools?.name, project.requests?.name].filter(Boolean).join(" and ") || "No files";
    const edits = counted(Object.keys(project.descriptions).length, "edited description");
    const about = hint(`${new Date(at).toLocaleString()}, ${edits}`);
    const open = () => {
      title.focus();
      bench.open(project);
    };
    const remove = () => {
      if (!confirm(`Delete the project on ${name} from this browser?`)) return;
      title.focus();
      deleteProject(key);
    };
    const buttons = controls(
      quietButton("Open", open, `Open: ${name}`),
      quietButton("Delete", remove, `Delete: ${name}`),
    );
    return make("li", { className: "with-buttons" }, make("div", {}, name, about), buttons);
  }

  let drawn = "";
  drawOnChange([bench], () => {
    const { otherProjects, isBusy } = bench;
    node.hidden = otherProjects.length === 0;
    fields.disabled = isBusy;
    setText(title, `Other projects: ${otherProjects.length}`);
    const listed = otherProjects.map(({ key, at }) => `${key} ${at}`).join();
    if (listed !== drawn) list.replaceChildren(...otherProjects.map(item));
    drawn = listed;
  });
  return node;
}
