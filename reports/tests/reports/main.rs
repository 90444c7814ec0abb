//! Reports, as their readers meet them.

mod browser;
mod compare;
mod groups;
mod runs;
mod site;
mod webdriver;
