// Keeps the items of the Testing view in step with the server's scenarios.

import * as vscode from "vscode";
import { countScenarios, type Feature, type Identity, isLensOf, isScenario } from "../run/scenarios";
import { type Node, type Runnable, type Suite, suitesById, withIds } from "../run/scenarios";

export interface Scenario extends Identity {
  item: vscode.TestItem;
}

/** The scenarios to run in one suite. */
export interface Part {
  suite: Suite;
  item: vscode.TestItem;
  scenarios: Scenario[];
}

interface Source {
  suite: Suite;
  feature: Feature;
  node: Node;
}

/** In a label, `$(name)` would be drawn as an icon. */
const labelOf = ({ name, kind }: Node) =>
  name.replaceAll("$(", "\\$(") || (kind === "examples" ? "Examples" : `(unnamed ${kind})`);

/** An item's own id is unique only among its siblings. */
const pathOf = (item: vscode.TestItem): string => (item.parent ? `${pathOf(item.parent)}\0${item.id}` : item.id);

export class Tree {
  private suites = new Map<vscode.TestItem, Suite>();
  private sources = new Map<vscode.TestItem, Source>();

  constructor(private readonly controller: vscode.TestController) {}

  update(suites: Suite[]): void {
    const versions = new Map([...this.sources].map(([item, { feature }]) => [pathOf(item), feature.version]));
    this.suites = new Map();
    this.sources = new Map();
    for (const [id, suite] of suitesById(suites)) {
      const features = suite.features.filter((feature) => countScenarios(feature) > 0);
      if (features.length === 0) continue;
      const item = this.controller.items.get(id) ?? this.controller.createTestItem(id, suite.package);
      item.description = suite.runnable.label;
      item.children.replace(
        features.map((feature) => this.itemOf(item, feature.path, { suite, feature, node: feature })),
      );
      this.suites.set(item, suite);
    }
    this.controller.items.replace([...this.suites.keys()]);
    // The server sees every change to a feature, also one that is made outside the editor.
    const changed = [...this.sources].flatMap(([item, { feature, node }]) =>
      node === feature && (versions.get(pathOf(item)) ?? feature.version) !== feature.version ? item : [],
    );
    if (changed.length > 0) this.controller.invalidateTestResults(changed);
  }

  private itemOf(parent: vscode.TestItem, id: string, source: Source): vscode.TestItem {
    const { feature, node } = source;
    const [file, line] = node.rowInFile ?? [feature.file, node.line];
    const uri = vscode.Uri.file(file);
    const known = parent.children.get(id);
    // The file may have been opened through a link since, and an item's URI cannot change.
    const item = known?.uri?.fsPath === uri.fsPath ? known : this.controller.createTestItem(id, labelOf(node), uri);
    item.label = labelOf(node);
    item.range = new vscode.Range(line - 1, 0, line - 1, 0);
    if (node === feature) [item.description, item.sortText] = [feature.path, feature.path];
    item.children.replace(withIds(node.children).map(([id, node]) => this.itemOf(item, id, { ...source, node })));
    this.sources.set(item, source);
    return item;
  }

  itemOfLens(lens: Runnable): vscode.TestItem | undefined {
    return [...this.sources].find(([, { suite, feature, node }]) => isLensOf(lens, suite, feature, node))?.[0];
  }

  /** The scenarios that a request asks for, at the lines that they have now. */
  partsOf({ include, exclude }: vscode.TestRunRequest): Part[] {
    const [included, excluded] = [new Set(include?.map(pathOf)), new Set(exclude?.map(pathOf))];
    const collect = (item: vscode.TestItem, isInherited: boolean): Scenario[] => {
      const path = pathOf(item);
      const isChosen = included.has(path) || (isInherited && !excluded.has(path));
      const source = this.sources.get(item);
      if (!source || !isScenario(source.node))
        return [...item.children].flatMap(([, child]) => collect(child, isChosen));
      return isChosen ? [{ item, path: source.feature.path, line: source.node.line, name: source.node.name }] : [];
    };
    const parts = [...this.suites].map(([item, suite]) => ({
      suite,
      item,
      scenarios: collect(item, !include && !suite.isForeign),
    }));
    return parts.filter(({ scenarios }) => scenarios.length > 0);
  }
}
