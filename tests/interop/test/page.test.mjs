// The HTML report in Chromium. The tests are in ../page, and run in this one process so as to share a browser.

import "../page/addresses.mjs";
import "../page/features.mjs";
import "../page/filters.mjs";
import "../page/findings.mjs";
import "../page/hostile.mjs";
import "../page/looks.mjs";
import "../page/merged.mjs";
import "../page/print.mjs";
import "../page/results.mjs";
