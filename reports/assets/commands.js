// @ts-check
// Makes the commands of a finding work from any folder. A report on disk gives its own path to each case, and one on
// the web gets a first command that fetches the files.
"use strict";

(() => {
  const commands = /** @type {HTMLElement} */ (document.getElementById("commands"));
  const top = new URL("..", location.href);

  /** @type {(word: string) => string} */
  const quoted = (word) => (/^[\w+=,./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

  /** @param {string} folder */
  function addDownload(folder) {
    const words = ["curl", "--fail", "--silent", "--show-error", "--globoff", "--create-dirs"];
    for (const link of document.querySelectorAll("#files a")) {
      words.push("-o", `${folder}${link.textContent}`, /** @type {HTMLAnchorElement} */ (link).href);
    }
    const purpose = document.createElement("dt");
    const line = document.createElement("dd");
    const code = line.appendChild(document.createElement("code"));
    purpose.textContent = "Fetch the case";
    code.className = "command";
    code.textContent = words.map(quoted).join(" ");
    commands.prepend(purpose, line);
  }

  const isOnDisk = top.protocol === "file:";
  const folder = isOnDisk ? decodeURIComponent(top.pathname) : `${commands.dataset.downloadFolder}/`;
  for (const path of commands.querySelectorAll(".case")) path.textContent = quoted(`${folder}${path.textContent}`);
  if (!isOnDisk) addDownload(folder);
  const where = /** @type {HTMLElement} */ (document.getElementById("where"));
  where.textContent = "Run them in any folder, but bisect and keep at the top of the repository.";
})();
