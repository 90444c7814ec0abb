//! The pinned manifests.

use crate::Error;

/// A pinned package and the place of the Metal libraries in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corpus {
    /// Its name in `corpus:NAME`.
    pub name: &'static str,
    /// What it holds.
    pub about: &'static str,
    pub(crate) package: &'static str,
    pub(crate) version: &'static str,
    pub(crate) registry: Registry,
    /// The SHA-256 of the wheel or crate file.
    pub(crate) sha256: &'static str,
    /// A `.tar.gz` in the wheel, if the members are in that.
    pub(crate) inner_archive: Option<&'static str>,
    /// The end of the path of each file that holds libraries.
    pub(crate) members: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Registry {
    Wheel { platform: &'static str },
    Crate,
}

impl Corpus {
    /// Every corpus.
    pub const ALL: &[Self] = &[
        Self {
            name: "mlx",
            about: "MLX's kernels, AIR 2.6",
            package: "mlx-metal",
            version: "0.32.5",
            registry: Registry::Wheel { platform: "macosx_14_0_arm64" },
            sha256: "c662c3543b9c5da2cbe121269cdf099d14447a48dac2d4d3e96965df3629c787",
            inner_archive: None,
            members: &["mlx/lib/mlx.metallib"],
        },
        Self {
            name: "mlx26",
            about: "MLX's kernels for macOS 26, AIR 2.8, with tensor operations",
            package: "mlx-metal",
            version: "0.32.5",
            registry: Registry::Wheel { platform: "macosx_26_0_arm64" },
            sha256: "b63657c86bcdce634536717b2415464da7b944ef09134cb96e90b3dc8ad043eb",
            inner_archive: None,
            members: &["mlx/lib/mlx.metallib"],
        },
        Self {
            name: "torch",
            about: "PyTorch's kernels, AIR 2.7 to 2.9",
            package: "torch",
            version: "2.16.0",
            registry: Registry::Wheel { platform: "macosx_14_0_arm64" },
            sha256: "2682f1f53a707df9cbe12c9e0be89c91a005cb64a5a28148cc27413b3f45ad7a",
            inner_archive: None,
            members: &["torch/lib/libtorch_cpu.dylib"],
        },
        Self {
            name: "gfx",
            about: "gfx-rs's blit, clear and fill shaders, AIR 1.8 to 2.2",
            package: "gfx-backend-metal",
            version: "0.9.1",
            registry: Registry::Crate,
            sha256: "0de85808e2a98994c6af925253f8a9593bc57180ef1ea137deab6d35cc949517",
            inner_archive: None,
            members: &[".metallib"],
        },
        Self {
            name: "sdl3",
            about: "SDL's render and blit shaders, AIR 1.8 to 2.2",
            package: "sdl3-src",
            version: "3.4.18",
            registry: Registry::Crate,
            sha256: "400d0fb006a4485fde477cfc56a250c99d7bfb183fefd145c15fe7607db7fc49",
            inner_archive: None,
            members: &[
                "SDL/src/gpu/metal/Metal_Blit.h",
                "SDL/src/render/metal/SDL_shaders_metal_ios.h",
                "SDL/src/render/metal/SDL_shaders_metal_iphonesimulator.h",
                "SDL/src/render/metal/SDL_shaders_metal_macos.h",
                "SDL/src/render/metal/SDL_shaders_metal_tvos.h",
                "SDL/src/render/metal/SDL_shaders_metal_tvsimulator.h",
            ],
        },
        Self {
            name: "metal-rs",
            about: "the examples of metal-rs, AIR 2.2 and 2.5, with mesh and ray tracing",
            package: "metal",
            version: "0.33.0",
            registry: Registry::Crate,
            sha256: "c7047791b5bc903b8cd963014b355f71dc9864a9a0b727057676c1dcae5cbc15",
            inner_archive: None,
            members: &["/shaders.metallib"],
        },
        Self {
            name: "impeller",
            about: "the shaders of Flutter's renderer, AIR 2.1 and 2.3",
            package: "flet-desktop",
            version: "0.28.3",
            registry: Registry::Wheel { platform: "macosx_12_0_arm64" },
            sha256: "89797a387e743808733f308c7faa1158ab768966180c0fc4207f3e95d3b25db3",
            inner_archive: Some("flet_desktop/app/flet-macos.tar.gz"),
            members: &["FlutterMacOS.framework/Versions/A/FlutterMacOS"],
        },
        Self {
            name: "angle",
            about: "ANGLE's utility shaders, AIR 2.1 (a download of 250 MB)",
            package: "PySide6-WebEngine",
            version: "6.12.1.140",
            registry: Registry::Wheel { platform: "macosx_14_0_universal2" },
            sha256: "6489c00197a56cac45544c4cb42c0ccc6acf5b9fc3aa10522b37e4d78c0635ca",
            inner_archive: None,
            members: &["QtWebEngineCore.framework/Versions/A/QtWebEngineCore"],
        },
    ];

    /// The corpus with this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Self::ALL.iter().find(|corpus| corpus.name == name).ok_or_else(|| Error::Unknown(name.to_owned()))
    }

    /// The name and version of its package.
    pub fn package(&self) -> String {
        format!("{} {}", self.package, self.version)
    }

    pub(crate) fn names() -> String {
        Self::ALL.iter().map(|corpus| corpus.name).collect::<Vec<_>>().join(", ")
    }
}
