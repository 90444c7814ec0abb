//! Reports, as their readers meet them.

mod browser;
mod ci;
mod compare;
mod groups;
mod nights;
mod runs;
mod site;
mod webdriver;
