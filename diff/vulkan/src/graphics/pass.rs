//! Render passes of one subpass, each with its framebuffer.

use std::collections::BTreeMap;
use std::ops::Range;

use airlift_abi::TextureKind;
use ash::vk;

use super::image::Image;
use crate::Error;
use crate::descriptors::IMAGE_LAYOUT;
use crate::objects::Objects;

/// The images that a pass draws to. It loads and stores each.
#[derive(Default)]
pub(super) struct Attachments {
    pub size: [u32; 2],
    pub layers: Range<u32>,
    pub multisample: bool,
    pub colours: BTreeMap<u32, Image>,
    /// Those that the fragment module fetches. One may be among the colours too.
    pub inputs: BTreeMap<u32, Image>,
    pub depth_stencil: Option<Image>,
}

impl Attachments {
    pub fn area(&self) -> vk::Rect2D {
        let [width, height] = self.size;
        vk::Extent2D { width, height }.into()
    }
}

pub(super) struct Pass<'a> {
    pub attachments: &'a Attachments,
    /// How many colour attachments the subpass has, unused ones included.
    pub colour_count: usize,
    pub raw: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
}

/// The images of a pass, each once, in the order that its references count them in.
#[derive(Default)]
struct AttachmentList {
    images: Vec<Image>,
}

impl AttachmentList {
    /// The reference to an image, which joins the list if it is new. Without an image, the attachment is unused.
    fn reference(&mut self, image: Option<&Image>) -> vk::AttachmentReference {
        let Some(image) = image else {
            return vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout: IMAGE_LAYOUT };
        };
        let position = match self.images.iter().position(|other| other.raw == image.raw) {
            Some(known) => known,
            None => {
                self.images.push(*image);
                self.images.len() - 1
            }
        };
        vk::AttachmentReference { attachment: position as u32, layout: IMAGE_LAYOUT }
    }

    /// A reference for each index up to the last that has an image.
    fn references(&mut self, images: &BTreeMap<u32, Image>) -> Vec<vk::AttachmentReference> {
        let count = images.keys().last().map_or(0, |last| last + 1);
        (0..count).map(|index| self.reference(images.get(&index))).collect()
    }
}

impl Objects<'_> {
    pub(super) fn pass<'a>(&self, attachments: &'a Attachments) -> Result<Pass<'a>, Error> {
        if !self.context.capabilities.draws {
            return Err(Error::Lacks("a queue that draws".to_owned()));
        }
        let mut list = AttachmentList::default();
        let colours = list.references(&attachments.colours);
        let inputs = list.references(&attachments.inputs);
        let depth_stencil = list.reference(attachments.depth_stencil.as_ref());
        let subpass = vk::SubpassDescription::default()
            .color_attachments(&colours)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth_stencil);

        let mut descriptions = Vec::new();
        let mut views = Vec::new();
        for &image in &list.images {
            // The default operations are to load and to store.
            let description =
                vk::AttachmentDescription::default().initial_layout(IMAGE_LAYOUT).final_layout(IMAGE_LAYOUT);
            descriptions.push(description.format(image.shape.format).samples(image.shape.samples()));
            views.push(self.view(image, TextureKind::D2Array, 0..1, attachments.layers.clone())?);
        }

        let subpasses = [subpass];
        let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
        // SAFETY: each structure outlives the call.
        let raw = unsafe {
            let made = self.context.raw.create_render_pass(&info, None);
            self.own("vkCreateRenderPass", made, ash::Device::destroy_render_pass)?
        };
        let [width, height] = attachments.size;
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(raw)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(attachments.layers.len() as u32);
        // SAFETY: the views fit the attachments.
        let framebuffer = unsafe {
            let made = self.context.raw.create_framebuffer(&info, None);
            self.own("vkCreateFramebuffer", made, ash::Device::destroy_framebuffer)?
        };
        Ok(Pass { attachments, colour_count: colours.len(), raw, framebuffer })
    }
}
